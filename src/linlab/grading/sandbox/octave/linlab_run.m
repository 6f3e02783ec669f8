function linlab_run(seed, set_in_loops, call)
  % Run the script, or else `call`. The script's `clear all` cannot reach here from the base workspace.
  mlock();
  linlab_seed(seed);
  ending = 'time-limit';
  unwind_protect
    try
      if nargin > 2, call(); else evalin('base', 'linlab_script;'); end
      ending = 'finished';
    catch problem
      ending = problem;
    end
  unwind_protect_cleanup  % also reached by the interrupt that marks the time limit
    if nargin == 2, evalin('base', 'linlab_variables('''', 1);'); end
    linlab_ending(ending, set_in_loops);
  end_unwind_protect
end
