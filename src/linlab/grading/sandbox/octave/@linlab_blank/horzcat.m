function blank = horzcat(varargin)
  blank = linlab_blank();
end
