function joined = plus(left, right)
  % A vector of numbers stays on one line, where it can be read as a vector.
  sides = {left, right};
  for at = 1:2
    if isnumeric(sides{at}), sides{at} = strjoin(cellstr(string(sides{at}))(:)', ' '); end
    if ischar(sides{at}), sides{at} = sides(at); end
  end
  joined = string(strcat(cellstr(string(sides{1})), cellstr(string(sides{2}))));
end
