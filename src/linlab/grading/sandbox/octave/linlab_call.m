function linlab_call(seed, name, outputs, X, y)
  linlab_seed(seed);
  linlab_post('hold');
  ending = 'time-limit';
  unwind_protect
    try
      results = cell(size(outputs));
      [results{:}] = feval(name, X, y);
      if isa(results{1}, 'linlab_model'), logical(results{1}); end  % an error: there is no result
      linlab_send(['{"variables": [' strjoin([cellfun(@linlab_numbers, outputs, results, 'UniformOutput', false){:}, {}], ', ') ']}']);
      ending = 'finished';
    catch problem
      ending = problem;
    end
  unwind_protect_cleanup
    linlab_ending(ending, {});
  end_unwind_protect
end
