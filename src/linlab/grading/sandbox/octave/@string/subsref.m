function part = subsref(self, index)
  part = subsref(self.text, index);
  if iscell(part), part = string(part); end
end
