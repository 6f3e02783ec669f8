%% Fixed-increment single-sample perceptron
clear; close all
c1 = [0.1 1.1; 6.8 7.1; -3.5 -4.1; 2.0 2.7; 4.1 2.8; 3.1 5.0; -0.8 -1.3; 0.9 1.2; 5.0 6.4; 3.9 4.0];
c2 = [7.1 4.2; -1.4 -4.3; 4.5 0.0; 6.3 1.6; 4.2 1.9; 1.4 -3.2; 2.4 -4.0; 2.5 -6.1; 8.4 3.7; 4.1 -2.2];
% take the two classes in turn
Z = zeros(20, 3);
Z(1:2:end, :) = [c1, ones(10, 1)];
Z(2:2:end, :) = -[c2, ones(10, 1)];

[weights, updates] = correct(Z);
disp(['weights: ', num2str(weights)])
disp(['updates: ', num2str(updates)])

%% Local functions
function [w, n] = correct(Z)
    w = zeros(1, 3); n = 0; last = -1;
    while n > last
        last = n;
        for z = Z'
            if w * z <= 0
                w = w + z'; n = n + 1;
            end
        end
    end
end
