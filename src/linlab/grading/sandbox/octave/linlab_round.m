function x = linlab_round(x, digits, kind = 'decimals')
  if strcmp(kind, 'significant'), digits = digits - 1 - floor(log10(abs(x) + (x == 0))); end
  x = round(x .* 10 .^ digits) ./ 10 .^ digits;
end
