clear;clc
tic
data=[0.1 1.1; 6.8 7.1; -3.5 -4.1; 2.0 2.7; 4.1 2.8; 3.1 5.0; -0.8 -1.3; 0.9 1.2; 5.0 6.4; 3.9 4.0;
      7.1 4.2; -1.4 -4.3; 4.5 0.0; 6.3 1.6; 4.2 1.9; 1.4 -3.2; 2.4 -4.0; 2.5 -6.1; 8.4 3.7; 4.1 -2.2];
label=[ones(10,1);-ones(10,1)];
Y=[data ones(20,1)];   % 增广样本
W=zeros(1,3);
for iter=1:200
    g=Y*W';
    err=Y(g<=0,:);
    if size(err,1)==0
        break;
    end
    W=W+sum(err,1);
end
disp('权向量：');disp(W);
fprintf('迭代次数：%d\n',iter);
toc
