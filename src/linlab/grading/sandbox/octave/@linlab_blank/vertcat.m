function blank = vertcat(varargin)
  blank = linlab_blank();
end
