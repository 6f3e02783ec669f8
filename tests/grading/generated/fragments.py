"""Pieces of student programs. `$name` is a variable that each student names; `{a|b}` is a choice of idiom.

Choices do not nest. Lines that start with `?` are written by only some students.
"""

NAMES = {
    "first": "w1 omega1 class1 X1 pos c1 data1 group_a red positives",
    "second": "w2 omega2 class2 X2 neg c2 data2 group_b blue negatives",
    "Z": "Y Z samples data Yn aug M train_set ys D",
    "a": "a w W weights theta vec coef A wt param",
    "rate": "eta lr rho rate alpha step p learning_rate",
    "k": "k it n_iter count epoch t steps cnt num",
    "wrong": "wrong err mis bad idx errors miss E mask",
    "z": "z y row s sample yi v xi",
    "i": "i j m ii n",
    "cap": "max_iter limit N_MAX epochs max_steps T",
    "log": "history trace record hist path track losses",
    "total": "grad delta total acc_sum direction dJ",
    "xs": "xs xx x_line u grid_x px",
    "prepare": "augment normalize prepare preprocess make_samples build zengguang",
    "train": "train perceptron fit batch_perceptron solve learn ganzhiqi run_batch",
    "score": "accuracy evaluate check score verify test_model",
    "draw": "draw plot_result show_line visualize huatu plot_boundary",
    "curve": "plot_history draw_curve show_progress convergence plot_steps",
}
COMMENTS = [
    *["update the weights", "find the misclassified samples", "plot", "TODO tidy up", "see the slides"],
    *[
        "step 2",
        "check this",
        "main part",
        "规范化增广样本",
        "迭代",
        "画图",
        "判断是否收敛",
        "输出结果",
        "初始化",
    ],
]
WORDS = {
    "text": "result weights solution Perceptron boundary iterations done output 结果 权向量 迭代次数 分类面",
    "colour": "r g b k m c y",
    "marker": "o * + x s d ^",
    "small": "1 2 3 4 5 6",
    "large": "100 200 500 1000 2000 5000 10000",
    "edge": "6 8 9 10 12",
    "step": "1 1 1.0 0.1 0.5",
}

PYTHON = {
    "textbook": """
$Z = np.vstack([np.c_[np.ones(10), $first], -np.c_[np.ones(10), $second]])
$a = np.zeros(3)
while {True|1}:
    $wrong = $Z[{$Z @ $a|$Z.dot($a)|np.dot($Z, $a)} <= 0]
    if {len($wrong) == 0|not len($wrong)}:
        break
    {$a +=|$a = $a +} {$wrong.sum(axis=0)|np.sum($wrong, axis=0)}
print($a)""",
    "prepare": [
        """
def $prepare($first, $second):
    $Z = {np.vstack(($first, $second))|np.concatenate([$first, $second], axis=0)|np.r_[$first, $second]}
    $Z = {np.insert($Z, 0, 1, axis=1)|np.hstack([np.ones((len($Z), 1)), $Z])|np.c_[np.ones(20), $Z]}
    {$Z[len($first):] *= -1|$Z[10:, :] = -$Z[10:, :]|$Z[-len($second):] = -1 * $Z[-len($second):]}
?    {print($Z.shape)|assert $Z.shape[1] == 3|$Z = $Z.astype(float)}
    return $Z""",
        """
def $prepare($first, $second):
    $Z = {[]|list()}
    for $z in $first:
        $Z.append({[1, $z[0], $z[1]]|[1] + list($z)|np.append(1, $z)|(1.0, *$z)})
    for $z in $second:
        $Z.append({[-1, -$z[0], -$z[1]]|[-1] + list(-$z)|-np.append(1, $z)})
    return {np.array($Z)|np.asarray($Z, dtype=float)|np.stack($Z)}""",
        """
def $prepare($first, $second):
    $Z = {np.ones((20, 3))|np.ones([len($first) + len($second), 3])|np.full((20, 3), 1.0)}
    for $i in {range(10)|range(len($first))|range($first.shape[0])}:
        {$Z[$i, 1:]|$Z[$i][1:3]} = $first[$i]
        $Z[{$i + 10|len($first) + $i}] = {np.r_[-1, -$second[$i]]|-np.hstack((1, $second[$i]))}
    return $Z""",
        """
def $prepare(*parts):
    $Z = [{np.column_stack((np.ones(len($z)), $z))|np.insert($z, 0, 1, 1)} for $z in parts]
    return {np.vstack(($Z[0], -$Z[1]))|np.append($Z[0], $Z[1] * -1, axis=0)}""",
    ],
    "train": [
        """
def $train($Z, $rate=@step{|, verbose=False|, tol=1e-6}):
    $a = {np.zeros(3)|np.zeros($Z.shape[1])|np.array([0.0, 0.0, 0.0])|np.zeros_like($Z[0])}
    $log = {[]|[$a.copy()]|list()}
    for $k in {range(@large)|range(1, @large + 1)}:
        $wrong = {$Z @ $a <= 0|np.dot($Z, $a) <= 0|~($Z.dot($a) > 0)|($Z * $a).sum(1) <= 0}
        if {not $wrong.any()|$wrong.sum() == 0|np.count_nonzero($wrong) < 1}:
?            print({"@text", $k|"@text %d" % $k|"@text" + str($k)})
            break
        $a = $a + {$rate * $Z[$wrong].sum(axis=0)|np.sum($Z[$wrong], 0) * $rate|$rate * ($wrong @ $Z)}
        $log.append({$a|$a.copy()|list($a)})
    return $a, $log""",
        """
def $train($Z):
    {$a, $log = np.zeros(3), []|$a = np.zeros(len($Z[0])); $log = []}
    $rate = @step
    $k = {0|1}
    while {True|$k < @large|1}:
        $total = {np.zeros(3)|0 * $a|np.zeros($a.shape)}
        $wrong = 0
        for $i in {range(len($Z))|range($Z.shape[0])|range(0, 20)}:
            if {np.dot($a, $Z[$i])|$a.dot($Z[$i, :])|sum($a * $Z[$i])|np.inner($Z[$i], $a)} <= 0:
                {$total += $Z[$i]|$total = $total + $Z[$i]}
                {$wrong += 1|$wrong = $wrong + 1}
?        print({$k, $wrong|"@text", $k, $a|$k, np.round($a, @small), $wrong})
        if {$wrong == 0|not $wrong|$wrong < 1}:
            break
        $a = {$a + $rate * $total|$total * $rate + $a|np.add($a, $rate * $total)}
        $log.append($a)
        {$k += 1|$k = $k + 1}
    return $a, $log""",
        """
def $train($Z, $a=None, $rate=@step, $cap=@large):
    $log = [{np.zeros(3) if $a is None else $a|np.array($a or [0, 0, 0], float)}]
    while {len($log) <= $cap|$cap > len($log)}:
        $wrong = {[$z for $z in $Z if $z @ $log[-1] <= 0]|list(filter(lambda $z: $z.dot($log[-1]) <= 0, $Z))}
        if {not $wrong|$wrong == []|len($wrong) == 0}:
            return $log[-1], $log
        $log.append($log[-1] + $rate * {sum($wrong)|np.array($wrong).sum(0)|np.add.reduce($wrong)})
    {raise RuntimeError("@text")|return None, $log|print("@text")}""",
        """
def $train($Z{|, $cap=@large}):
    $a = {np.zeros(3)|np.array([0, 0, 0])|np.zeros((3,), dtype=np.float64)}
    $log = []
    $wrong = True
    while {$wrong|$wrong and len($log) < @large}:
        $wrong = False
        for {$z in $Z|$i, $z in enumerate($Z)}:
            if {$a @ $z > 0|np.matmul($z, $a) > 0|float(np.sum($a * $z)) > 0}:
                continue
            $a = {$a + $z|$a + @step * $z}
            $wrong = True
            {$log.append($a)|$log += [$a]|$log.insert(len($log), $a)}
?    print({"@text", len($log)|len($log), "@text", sep=": "})
    return $a, $log""",
        """
class Model{|(object)}:
    def __init__(self, $rate{|=@step}):
        self.$rate = $rate
        self.$a = {np.zeros(3)|np.array([0.0] * 3)}
        self.$log = []
    def step(self, $Z):
        $wrong = {np.where($Z @ self.$a <= 0)[0]|np.flatnonzero(np.dot($Z, self.$a) <= 0)}
        self.$a = self.$a + self.$rate * {$Z[$wrong].sum(0)|np.sum($Z[$wrong, :], axis=0)}
        self.$log.append({self.$a|tuple(self.$a)})
        return {len($wrong)|$wrong.size > 0}
def $train($Z):
    model = Model(@step)
    while model.step($Z){| and len(model.$log) < @large}:
        {pass|print(model.$a)|continue}
    return model.$a, model.$log""",
    ],
    "score": [
        """
def $score($a, $Z):
    $wrong = {np.sum($Z @ $a <= 0)|len([$z for $z in $Z if $z.dot($a) <= 0])|(np.dot($Z, $a) <= 0).sum()}
?    print({"@text", $wrong|"%d / %d" % ($wrong, len($Z))})
    return {1 - $wrong / len($Z)|(20 - $wrong) / 20 * 100|round(1.0 - $wrong / $Z.shape[0], @small)}""",
        """
def $score($a, $Z):
    $k = 0
    for $z in $Z:
        if {$a[0] * $z[0] + $a[1] * $z[1] + $a[2] * $z[2]|np.dot($z, $a)|($a * $z).sum()} > 0:
            $k += 1
    return {$k / len($Z)|$k == len($Z)|str(5 * $k) + "%"}""",
        """
def $score($a, $Z):
    return {np.mean($Z @ $a > 0)|min($Z.dot($a)) / np.linalg.norm($a)|all(np.sign($Z @ $a) == 1)}""",
    ],
    "draw": [
        """
def $draw($a, $first, $second):
?    plt.figure({|figsize=(@edge, @edge)|@small|dpi=100})
    plt.scatter({$first[:, 0], $first[:, 1]|*$first.T}{|, c="@colour"|, marker="@marker", label="@text"})
    plt.scatter({$second[:, 0], $second[:, 1]|*$second.T}{|, color="@colour", s=30|, label="@text"})
    $xs = {np.linspace(-@edge, @edge, @large)|np.arange(-@edge, @edge, 0.1)|np.array([-@edge, @edge])}
    plt.plot($xs, {-($a[0] + $a[1] * $xs) / $a[2]|(-$a[1] * $xs - $a[0]) / $a[2]}{|, "@colour--"|, lw=@small})
?    plt.title("@text"{|, fontsize=@edge})
?    {plt.xlabel("x1"); plt.ylabel("x2")|plt.axis("equal")|plt.xlim(-@edge, @edge)}
?    plt.legend({|loc="best"|["@text", "@text"]})
    {plt.show()|plt.savefig("@text.png")}""",
        """
def $draw($a, $first, $second):
    {fig, ax = plt.subplots()|ax = plt.gca()|ax = plt.figure().add_subplot(111)}
    for $z, style in {[($first, "@colour@marker"), ($second, "bo")]|zip(($first, $second), ("r+", "gx"))}:
        ax.plot({$z[:, 0], $z[:, 1]|$z.T[0], $z.T[1]}, style{|, ms=@small|, alpha=0.@small})
    ax.axline({(0, -$a[0] / $a[2]), slope=-$a[1] / $a[2]|(0, -$a[0] / $a[2]), (-$a[0] / $a[1], 0)})
?    ax.{grid(True)|set_aspect(1)|arrow(0, 0, $a[1], $a[2])|set(xlabel="x", ylabel="y")}
?    ax.set_title({"@text"|str(np.round($a, @small))})
    plt.{show()|savefig("@text.pdf", bbox_inches="tight")}""",
        """
def $draw($a, $first, $second):
    $xs, gy = {np.meshgrid(np.arange(-@edge, 9, 0.1), np.arange(-9, 9, 0.1))|np.mgrid[-@edge:9:0.2, -9:9:0.2]}
    $total = {$a[0] + $a[1] * $xs + $a[2] * gy|$xs * $a[1] + gy * $a[2] + $a[0]}
    plt.{contourf($xs, gy, $total > 0, alpha=0.@small)|contour($xs, gy, $total, [0], colors="@colour")}
    for $i in range({10|len($first)}):
        plt.plot({$first[$i][0], $first[$i][1]|*$first[$i]}, "@colour@marker")
        plt.plot({$second[$i][0], $second[$i][1]|*$second[$i]}, "@colour@marker")
?    plt.{grid()|tight_layout()|text(0, @edge, "@text")}
    plt.show()""",
    ],
    "curve": [
        """
def $curve($log, $Z):
    $wrong = [{np.sum($Z @ $a <= 0)|-np.minimum($Z.dot($a), 0).sum()|np.linalg.norm($a)} for $a in $log]
    plt.{plot($wrong)|bar(range(len($wrong)), $wrong)|step(np.arange(len($log)), $wrong, "@colour")}
?    plt.{xlabel("@text")|grid(ls=":")|ylim(bottom=0)}
    plt.show()""",
        """
def $curve($log, $Z):
    for $k, $a in enumerate($log{|, 1|[::@small]}):
        $z = {$k * np.array($a) / (np.linalg.norm($a) + 1e-9)|np.asarray($a) / @edge}
        plt.{plot([0, $z[1]], [0, $z[2]], "@colour")|arrow(0, 0, $z[1], $z[2], width=0.0@small)}
?        plt.{annotate(str($k), $z[1:])|pause(0.@small)}""",
    ],
    "main": """
$Z = $prepare($first, $second)
$a, $log = $train($Z)
print({$a|"@text", $a|"@text: %s" % $a|"@text", np.round($a, @small), len($log)|list($a), len($log)})""",
    "calls": {
        "score": '{print($score($a, $Z))|print("@text", $score($a, $Z))|$total = $score($a, $Z)}',
        "draw": "$draw($a, $first, $second)",
        "curve": "$curve($log, $Z)",
    },
    "quirks": [
        'print({"=" * @edge|"-" * @edge + "@text"|"@text".center(40, "*")})',
        "print({$first.mean(axis=0)|np.cov($first.T)|$Z.min(), $Z.max()}, {$second.mean(0)|$second.std()})",
        '{np.savetxt("@text.txt", $a, fmt="%.@smallf")|open("@text.log", "w").write(repr($a))}',
        "assert {($Z @ $a > 0).all()|len($log) < @large|np.isfinite($a).all(), '@text'}",
        "for $z in {$log[:@small]|$log[-@small:]|$Z}:\n    print({$z|np.dot($z, $a)|*$z, sep=', '})",
        "$xs = np.array([1, @small, -@small])\nprint({1 if $xs @ $a > 0 else 2|np.sign($a.dot($xs))})",
        "for $i in range(@small):\n    print(len($train({np.random.permutation($Z)|$Z[::-1]|$Z[$i:]})[1]))",
        "print({$a / np.linalg.norm($a)|-$a[1] / $a[2], -$a[0] / $a[2]|$a / abs($a).max()})",
    ],
    "padding": ["unused = @small", 'print("@text")', "flag = None", "tmp = [0] * @small", "print()"],
}

MATLAB = {
    "textbook": """
$Z = [ones(10,1) $first; -ones(10,1) -$second];
$a = zeros({3,1|3, 1});
while any($Z*$a <= 0)
    $a = $a + sum($Z($Z*$a <= 0, :), 1)';
end
{disp($a)|$a}""",
    "prepare": [
        """
function $Z = $prepare($first, $second)
$Z = {[$first; $second]|vertcat($first, $second)|cat(1, $first, $second)};
$Z = {[ones(20,1), $Z]|[ones(size($Z,1),1) $Z]|horzcat(ones(length($Z),1), $Z)};
{$Z(11:20,:) = -$Z(11:20,:)|$Z(11:end,:) = $Z(11:end,:) * -1|$Z = diag([ones(1,10) -ones(1,10)]) * $Z};
end""",
        """
function $Z = $prepare($first, $second)
$Z = {zeros(20,3)|[]|ones(2*length($first), 3)};
for $i = 1:{10|size($first,1)|length($first)}
    $Z($i,:) = {[1 $first($i,:)]|[1, $first($i,1), $first($i,2)]};
    $Z({$i+10|10+$i},:) = {-[1 $second($i,:)]|[-1, -$second($i,1), -$second($i,2)]};
end
end""",
    ],
    "train": [
        """
function [$a, $log] = $train($Z)
$a = {zeros(1,3)|[0 0 0]|zeros(1, size($Z,2))};
$rate = @step;
$log = {[]|$a};
for $k = 1:@large
    $wrong = {find($Z*$a' <= 0)|find($a*$Z' <= 0)|find(~($Z*$a.' > 0))};
    if {isempty($wrong)|numel($wrong) == 0|length($wrong) < 1}
?        {disp($k)|fprintf('@text %d\\n', $k)};
        {break|return};
    end
    $a = $a + {$rate*sum($Z($wrong,:), 1)|ones(1,numel($wrong))*$Z($wrong,:)*$rate};
    {$log = [$log; $a]|$log(end+1,:) = $a|$log($k,:) = $a};
end
end""",
        """
function [$a, $log] = $train($Z)
{$a = [0,0,0]; $k = 0;|$k = 1; $a = zeros(1,3);}
$log = [];
while {1|true|$k < @large}
    $total = {zeros(1,3)|0|0*$a};
    $wrong = 0;
    for $i = 1:{20|size($Z,1)|length($Z)}
        if {$a*$Z($i,:)'|dot($a, $Z($i,:))|sum($a.*$Z($i,:))} <= 0
            $total = $total + $Z($i,:);
            $wrong = {$wrong + 1|1};
        end
    end
    if {$wrong == 0|~$wrong}
        break
    end
    $a = $a + {$total|@step*$total};
    $k = $k + 1;
?    {disp([$k $a])|fprintf('%d: %f %f %f\\n', $k, $a)};
    $log = {[$log; $a]|cat(1, $log, $a)};
end
end""",
        """
function [$a, $log] = $train($Z)
[$cap, $xs] = size($Z);
$a = zeros(1, $xs); $log = $a; $i = {1|$cap};
while {min($Z*$a') <= 0|any($a*$Z' <= 0)|~all($Z*$a' > 0)}
    $z = $Z($i, :);
    if {$z*$a' <= 0|dot($z, $a) <= 0}
        $a = {$a + $z|$a + @step .* $z};
        {$log = [$log; $a]|$log(size($log,1)+1, :) = $a};
    end
    $i = {mod($i, $cap) + 1|rem($i, 20) + 1|1 + $i*($i < $cap)};
end
end""",
    ],
    "score": [
        """
function $total = $score($a, $Z)
$total = {mean($Z*$a' > 0)|sum($a*$Z' > 0) / size($Z,1) * 100|min($Z*$a') / norm($a)|nnz($Z*$a' <= 0)};
?{fprintf('@text %.@smallf\\n', $total)|disp(['@text' num2str($total)])};
end""",
    ],
    "draw": [
        """
function $draw($a, $first, $second)
?figure{|(@small)|('Name', '@text')};
{plot($first(:,1), $first(:,2), '@colour@marker')|scatter($first(:,1), $first(:,2), 30, '@colour')};
hold on{|;}
{plot($second(:,1), $second(:,2), '@colour@marker')|scatter($second(:,1), $second(:,2), 'filled')};
$xs = {-@edge:0.1:@edge|linspace(-@edge, @edge)|[-@edge @edge]|xlim};
plot($xs, {-($a(1) + $a(2)*$xs)/$a(3)|(-$a(2).*$xs - $a(1))./$a(3)}{|, '@colour'|, 'LineWidth', @small});
?{title('@text')|xlabel('x_1'); ylabel('x_2')|axis([-@edge @edge -@edge @edge])};
?{legend('@text', '@text')|grid on|axis equal};
end""",
        """
function $draw($a, $first, $second)
{clf; hold all|figure; hold on|subplot(1,2,1); hold on};
for $i = 1:{10|length($first)}
    plot($first($i,1), $first($i,2), '@colour@marker'{|, 'MarkerSize', @edge});
    {plot($second($i,1), $second($i,2), '@colour@marker')|text($second($i,1), $second($i,2), '2')};
end
{ezplot(@(x1, x2) $a*[1; x1; x2])|refline(-$a(2)/$a(3), -$a(1)/$a(3))|fplot(@(q) -($a(1)+$a(2)*q)/$a(3))};
?{saveas(gcf, '@text.png')|hold off|box on};
end""",
    ],
    "curve": [
        """
function $curve($log, $Z)
figure;
{plot|stairs|bar}({sum($Z*$log' <= 0)|$log|sqrt(sum($log.^2, 2))|-sum(min($Z*$log', 0))});
?{xlabel('@text')|set(gca, 'FontSize', @edge)|legend('a0', 'a1', 'a2')};
end""",
        """
function $curve($log, $Z)
for $k = 1:size($log, 1)
    $z = {$k*$log($k,:)/norm($log($k,:))|$log($k,:)/@edge};
    {line([0 $z(2)], [0 $z(3)])|quiver(0, 0, $z(2), $z(3), '@colour')};
?    {pause(0.@small)|drawnow};
end
end""",
    ],
    "main": """
$Z = $prepare($first, $second);
[$a, $log] = $train($Z);
{disp($a)|$a|fprintf('@text %.@smallf %f %f\\n', $a)|disp(['@text', mat2str($a)])|display(size($log,1))}""",
    "calls": {
        "score": "{disp($score($a, $Z));|$total = $score($a, $Z)}",
        "draw": "$draw($a, $first, $second);",
        "curve": "$curve($log, $Z);",
    },
    "quirks": [
        "disp({repmat('=', 1, @edge)|'@text'|datestr(now)});",
        "disp({mean($first)|cov($first)|[min($Z); max($Z)]}); disp({mean($second, 1)|std($second)});",
        "{save('@text.mat')|dlmwrite('@text.txt', $a)|csvwrite('@text.csv', $log)};",
        "assert({all($Z*$a' > 0)|size($log,1) < @large|~any(isnan($a))});",
        "for $i = 1:@small\n    disp({$log($i,:)|$train($Z(randperm(20),:))|$Z($i,:)*$a'});\nend",
        "$xs = [1 @small -@small];\nif {$xs*$a'|dot($a, $xs)} > 0\n    disp('@text');\nend",
    ],
    "padding": ["unused = @small;", "disp('@text');", "flag = [];", "tmp = zeros(1, @small);"],
}
