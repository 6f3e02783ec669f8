function blank = subsasgn(blank, varargin)
end
