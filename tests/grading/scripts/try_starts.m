% how much does the starting point matter?
P = [0.1 1.1; 6.8 7.1; -3.5 -4.1; 2.0 2.7; 4.1 2.8; 3.1 5.0; -0.8 -1.3; 0.9 1.2; 5.0 6.4; 3.9 4.0];
N = [7.1 4.2; -1.4 -4.3; 4.5 0.0; 6.3 1.6; 4.2 1.9; 1.4 -3.2; 2.4 -4.0; 2.5 -6.1; 8.4 3.7; 4.1 -2.2];
Y = [P ones(10,1); -N -ones(10,1)];
starts = [3 -7 2; -12 5 8; 20 20 -15];
etas = [0.3 0.05 0.7];
found = zeros(3);
for r = 1:3
    v = starts(r,:);
    while min(Y*v') <= 0
        v = v + etas(r) * ((Y*v' <= 0)' * Y);
    end
    found(r,:) = v;
end
disp('all of these work:')
disp(found)
