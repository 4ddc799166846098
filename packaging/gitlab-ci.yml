# A GitLab CI job that fails if the GPU code that an earlier stage built won't load. Copy it into .gitlab-ci.yml and
# set the variables. Leave GFXCHECK_GPUS and GFXCHECK_ROCM empty to take them from gfxcheck.toml.
gfxcheck:
  stage: test
  image: debian:12
  variables:
    GFXCHECK_TARBALL: tools/gfxcheck.tar.gz
    GFXCHECK_PATHS: dist/*.whl
    GFXCHECK_GPUS: gfx90a,gfx942,gfx1100
    GFXCHECK_ROCM: "6.4"
  script:
    - folder=$(mktemp -d)
    - tar -xf "$GFXCHECK_TARBALL" -C "$folder" --strip-components=1
    - >
      "$folder/bin/gfxcheck" check $GFXCHECK_PATHS --report junit=gfxcheck.xml
      ${GFXCHECK_GPUS:+--gpu "$GFXCHECK_GPUS"} ${GFXCHECK_ROCM:+--rocm "$GFXCHECK_ROCM"}
  artifacts:
    when: always
    reports:
      junit: gfxcheck.xml
