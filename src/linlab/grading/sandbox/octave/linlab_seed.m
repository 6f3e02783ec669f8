function linlab_seed(seed)
  rand('state', seed);
  randn('state', seed);
end
