function blank = linlab_blank()
  % Any figure, axes or line: nothing is drawn.
  blank = class(struct(), 'linlab_blank');
end
