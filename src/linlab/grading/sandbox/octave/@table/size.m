function varargout = size(self, varargin)
  [varargout{1:max(nargout, 1)}] = size(sparse(size(self.columns{1}, 1), numel(self.columns)), varargin{:});
end
