function linlab_run(seed, set_in_loops)
  % Run the script in the base workspace, where its `clear all` cannot reach these variables.
  mlock();
  linlab_seed(seed);
  ending = 'time-limit';
  unwind_protect
    try
      evalin('base', 'linlab_script;');
      ending = 'finished';
    catch problem
      ending = problem;
    end
  unwind_protect_cleanup  % also reached by the interrupt that marks the time limit
    evalin('base', 'linlab_variables('''', 1);');
    linlab_ending(ending, set_in_loops);
  end_unwind_protect
end
