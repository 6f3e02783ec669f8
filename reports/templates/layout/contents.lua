-- Word's own contents field is empty until someone updates it, so write the list out.
function Pandoc(doc)
  local contents = pandoc.structure.table_of_contents(doc, { toc_depth = 2 })
  local title = pandoc.Div(pandoc.Para(doc.meta["toc-title"]), { ["custom-style"] = "TOC Heading" })
  doc.blocks = pandoc.Blocks({ title, contents }) .. doc.blocks
  return doc
end
