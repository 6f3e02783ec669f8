function cells = table2cell(self)
  cells = {};
  for column = linlab_text(self.columns)
    if ~iscell(column{1}), column = {num2cell(column{1})}; end
    cells = [cells, column{1}];
  end
end
