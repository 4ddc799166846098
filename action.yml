name: gfxcheck
description: Fail the job if the AMD GPU code that it built won't load on the GPUs and ROCm releases that you support

inputs:
  paths:
    description: Files, folders and packages to check, one shell pattern a line
    required: true
  gpus:
    description: The GPUs, such as "gfx90a,gfx1100". The default is those of gfxcheck.toml
  rocm:
    description: The ROCm releases, such as "6.2,6.4". The default is those of gfxcheck.toml
  config:
    description: The gfxcheck.toml to use instead of the one that is found from the workspace
  fail-on-warnings:
    description: Whether warnings fail the job
    default: "false"
  package:
    description: >-
      The path of gfxcheck's tarball, wheel or binary. The default is the gfxcheck on PATH, or else one built from the
      action's own source, which takes minutes

outputs:
  verdict:
    description: pass, fail or unknown
    value: ${{ steps.check.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      env:
        INPUT_PACKAGE: ${{ inputs.package }}
      run: |
        "$GITHUB_ACTION_PATH/packaging/action-install"
    - id: check
      shell: bash
      env:
        GFXCHECK: ${{ steps.install.outputs.program }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_GPUS: ${{ inputs.gpus }}
        INPUT_ROCM: ${{ inputs.rocm }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FAIL_ON_WARNINGS: ${{ inputs.fail-on-warnings }}
      run: |
        "$GITHUB_ACTION_PATH/packaging/action-check"
