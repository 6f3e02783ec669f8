-- pandoc leaves "=", "-", "+", "/" and "1." bare at the start of a cell, a heading or an item,
-- where Typst would read them as the start of a heading or a list.
function Str(word)
  if word.text:match("^[=+/-]+$") or word.text:match("^%d+%.$") then
    return pandoc.RawInline("typst", (word.text:gsub("%p", "\\%0")))
  end
end
