function [counts, order] = confusionmat(known, predicted)
  both = linlab_text({known, predicted});
  [order, ~, index] = unique([both{1}(:); both{2}(:)]);
  counts = accumarray(reshape(index, [], 2), 1, numel(order) * [1 1]);
end
