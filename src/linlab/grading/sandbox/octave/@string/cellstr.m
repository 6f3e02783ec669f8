function text = cellstr(self)
  text = self.text;
end
