function varargout = subsref(blank, index)
  limits = ischar(index(1).subs) && ~isempty(regexp(index(1).subs, 'Lim$'));
  varargout = {merge(limits, 1, blank)};
  if limits && isscalar(index), varargout = {[0 1]}; end
end
