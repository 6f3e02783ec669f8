function varargout = linlab_all(reduce, values, varargin)
  % min(A, [], 'all'), sum(A, 'all'), std(A, 0, 'all') and the like.
  rest = varargin(1:end - 1);
  [varargout{1:max(nargout, 1)}] = reduce(values(:), rest{~cellfun(@isempty, rest)});
end
