function handle = double(blank)
  handle = 1;
end
