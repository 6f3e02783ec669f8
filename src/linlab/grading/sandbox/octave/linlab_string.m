classdef linlab_string
  % MATLAB's "k = " + k, which Octave would take for arithmetic on characters.
  properties
    text
  end
  methods
    function self = linlab_string(text)
      self.text = text;
    end
    function joined = plus(left, right)
      joined = linlab_string(strjoin([cellstr(num2str(left)); cellstr(num2str(right))]', ' '));
    end
    function text = num2str(self)
      text = self.text;
    end
    function disp(self)
      disp(self.text);
    end
    function fprintf(varargin)
      for at = find(cellfun(@isobject, varargin)), varargin{at} = num2str(varargin{at}); end
      fprintf(varargin{:});
    end
  end
end
