function numbers = readmatrix(file, varargin)
  % MATLAB's, for text files: the rows that begin with a number.
  if regexp(file, '\.xlsx?$'), numbers = xlsread(file); return; end
  lines = regexp(fileread(file), '^[ \t]*[-+.\d][^\r\n]*', 'match', 'lineanchors');
  numbers = str2double(vertcat(regexp(strtrim(lines), '\s*[,;\s]\s*', 'split'){:}));
end
