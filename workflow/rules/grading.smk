from functools import partial

from linlab.grading.outputs import folder
from linlab.pipeline.grading_plan import PARTS, summary, templates


# On a cluster, only the marking is sent off.
localrules:
    collect_hand_ins,
    export_grades,
    compare_class,
    hand_out,


rule collect_hand_ins:
    input:
        partial(grading_plan.restored_secret, folder.CLASS),
    output:
        paths.GRADING + folder.CLASS,
    log:
        "logs/grading/{assignment}/collect.log",
    priority: 1
    params:
        spec=grading_plan.collect,
    run:
        workers.call(input, output, params, log)


rule mark:
    input:
        rules.collect_hand_ins.output,
    output:
        paths.GRADING + folder.PART.format("{part}"),
    log:
        "logs/grading/{assignment}/mark-{part}.log",
    priority: 1  # the longest jobs, so they start first
    params:
        spec=grading_plan.mark,
    run:
        workers.call(input, output, params, log)


rule export_grades:
    input:
        expand(rules.mark.output, part=range(PARTS), allow_missing=True),
        templates(),
    output:
        grades=paths.GRADING + folder.GRADES,
        workbook=paths.GRADING + folder.WORKBOOK,
        gradebook=paths.GRADING + folder.GRADEBOOK,
    log:
        "logs/grading/{assignment}/export.log",
    params:
        spec=grading_plan.export,
    run:
        workers.call(input, output, params, log)
        print(summary(output.gradebook))


rule compare_class:
    input:
        rules.export_grades.output,
    output:
        page=paths.GRADING + folder.CLASS_PAGE,
        similarity=paths.GRADING + folder.SIMILARITY,
    log:
        "logs/grading/{assignment}/compare.log",
    params:
        spec=grading_plan.compare,
    run:
        workers.call(input, output, params, log)
        print(f"The review queue is in {output.page}.")


rule hand_out:
    input:
        partial(grading_plan.restored_secret, folder.KEY_TABLE),
        templates(),
    output:
        table=paths.GRADING + folder.KEY_TABLE,
        page=paths.GRADING + folder.KEY_PAGE,
    log:
        "logs/grading/{assignment}/handouts.log",
    params:
        spec=grading_plan.hand_out,
    run:
        workers.call(input, output, params, log)
        print(f"The key is {output.page}, and the handouts are beside it.")


# Grading ends with the class page, which holds the review queue and must never lag behind the marks.
rule grade:
    input:
        grading_plan.class_pages,


rule compare:
    input:
        grading_plan.class_pages,


rule handouts:
    input:
        grading_plan.keys,
