function display(varargin)
end
