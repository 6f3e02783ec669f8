"""Mistakes that are told from the data, the path or the answer itself, with no replay of their own."""

from linlab.grading.mistakes.catalogue import mistake
from linlab.support.wording import say

mistake(
    "data-typo",
    0.05,
    say("Data typed wrongly", "数据录入有误"),
    say("Read the data from its file instead of typing it in.", "请从数据文件读入，不要手工录入。"),
)
mistake(
    "data-edited",
    0.2,
    say("Samples moved", "改动了样本"),
    say(
        "Use the data as given. If the task allows moving samples, list each under edits.",
        "请使用原始数据；若题目允许移动样本，请在 edits 中逐一写明。",
    ),
)
mistake(
    "stopped-early",
    0.2,
    say("Stopped early", "过早停止"),
    say("Go on until a whole pass finds nothing to correct.", "应一直迭代到完整一轮都无需修正为止。"),
)
mistake(
    "zero-vector",
    1.0,
    say("The zero vector", "零向量"),
    say("Count a·z ≤ 0 as wrong, with the equals sign.", "错分条件应为 a·z ≤ 0，含等号。"),
)
mistake(
    "not-finite",
    1.0,
    say("NaN or infinity", "出现 NaN 或无穷大"),
    say(
        "Look for a division by zero, or a rate so large that a overflows.",
        "请检查是否除以了零，或步长过大导致溢出。",
    ),
)
mistake(
    "wrong-conclusion",
    1.0,
    say("Wrong conclusion", "结论错误"),
    say(
        "A vector with no errors proves separability. Reaching a step limit proves nothing.",
        "找到无错分的权向量才能证明可分；达到迭代上限不能证明任何结论。",
    ),
)
mistake(
    "no-stop",
    0.3,
    say("The program did not stop", "程序没有结束"),
    say(
        "Limit the number of passes: on data that is not separable the loop never ends.",
        "请设置迭代次数上限：数据线性不可分时循环永远不会结束。",
    ),
)
mistake(
    "crashed",
    0.1,
    say("The program crashed", "程序运行出错"),
    say(
        "Run it afresh in an empty folder, and hand in every file it needs.",
        "请在空文件夹中重新运行，并提交所需的全部文件。",
    ),
)
mistake(
    "other-data",
    1.0,
    say("A result for other data", "结果来自其他数据"),
    say("Use the data in your own handout.", "请使用你自己讲义中的数据。"),
)
mistake(
    "unexplained",
    1.0,
    say("Not reproduced", "无法复现"),
    say(
        "Check your data and first updates by hand. Hand in `history`, and the first that differs is shown.",
        "请手算核对数据和最初几次更新；提交 history 可看到第一次出现差异的更新。",
    ),
)
