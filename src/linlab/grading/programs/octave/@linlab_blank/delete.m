function delete(varargin)
end
