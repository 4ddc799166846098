# Turns docs/commands.md into a man page. It knows the Markdown that the page uses: headings, paragraphs, fenced
# blocks, tables of two columns, `code` and links.

function escaped(text) {
  gsub(/\\/, "\\\\e", text)
  gsub(/-/, "\\\\-", text)
  gsub(/'/, "\\\\(aq", text)
  return "\\&" text
}

function inline(text,    link, parts, count, at) {
  while (match(text, /\[[^]]*\]\([^)]*\)/)) {
    link = substr(text, RSTART + 1, RLENGTH - 1)
    text = substr(text, 1, RSTART - 1) substr(link, 1, index(link, "]") - 1) substr(text, RSTART + RLENGTH)
  }
  count = split(escaped(text), parts, "`")
  text = parts[1]
  for (at = 2; at <= count; at++) text = text (at % 2 ? "\\fR" : "\\fB") parts[at]
  return text
}

function start_paragraph() {
  if (previous != "heading") print ".PP"
}

BEGIN {
  print ".TH GFXCHECK 1 \"\" \"gfxcheck " version "\" \"User Commands\""
  print ".nh\n.ad l\n.SH NAME"
  print "gfxcheck \\- tell whether AMD GPU code will load on a GPU under a ROCm release"
}

{ sub(/\r$/, "") }
/^```/ {
  if (!fenced) start_paragraph()
  print fenced ? ".fi" : ".nf"
  fenced = !fenced
  previous = "block"
  next
}
fenced { print escaped($0); next }
/^# / { print ".SH SYNOPSIS"; previous = "heading"; next }
/^## / { print ".SH " toupper(substr($0, 4)); previous = "heading"; next }
/^### / { print ".SS " substr($0, 5); previous = "heading"; next }
/^$/ { if (previous != "heading") previous = "blank"; next }
/^\|-/ { previous = "row"; next }
/^\|/ {
  if (previous != "row") next
  split(substr($0, 3, length($0) - 4), cells, / \| /)
  print ".TP\n" inline(cells[1]) "\n" inline(cells[2])
  next
}
{
  if (previous != "text") start_paragraph()
  print inline($0)
  previous = "text"
}
