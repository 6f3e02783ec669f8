function [index, names] = grp2idx(groups)
  % Numbers and categories in rising order, and other text in the order that it appears.
  [names, first, index] = unique(linlab_text({groups}){1}(:), 'first');
  if iscell(groups)
    [~, order] = sort(first);
    [~, rank] = sort(order);
    [names, index] = deal(names(order), rank(index));
  end
  [index, names] = deal(index(:), cellstr(string(names)));
end
