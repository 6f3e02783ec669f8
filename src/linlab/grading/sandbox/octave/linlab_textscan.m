function [columns, varargout] = linlab_textscan(source, format, varargin)
  % MATLAB gives %c as characters, where Octave gives cells.
  [columns, varargout{1:nargout - 1}] = textscan(source, format, varargin{:});
  kinds = regexp(format, '%[\d.]*[a-z[]', 'match');
  if numel(kinds) == numel(columns)
    single = endsWith(kinds, 'c');
    columns(single) = cellfun(@char, columns(single), 'UniformOutput', false);
  end
end
