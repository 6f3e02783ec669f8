function numbers = readmatrix(file, varargin)
  % MATLAB's, for text files: the rows that begin with a number.
  lines = regexp(fileread(file), '^[ \t]*[-+.\d][^\r\n]*', 'match', 'lineanchors');
  numbers = str2double(vertcat(regexp(strtrim(lines), '\s*[,;\s]\s*', 'split'){:}));
end
