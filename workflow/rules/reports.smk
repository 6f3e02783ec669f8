rule study:
    input:
        report_plan.study_inputs,
    output:
        paths.STUDY,
    log:
        "logs/study/{report}/{study}.log",
    group:
        "train"
    params:
        function=versioned("linlab.pipeline.jobs.analyse:study"),
        spec=report_plan.study,
    run:
        workers.call(input, output, params, log)


rule draw:
    input:
        report_plan.figure_inputs,
    output:
        svg=f"{paths.FIGURE}.svg",
        png=f"{paths.FIGURE}.png",
    log:
        "logs/draw/{report}/{figure}.log",
    group:
        "draw"
    params:
        function=versioned("linlab.pipeline.jobs.draw:draw"),
        spec=report_plan.figure,
    run:
        workers.call(input, output, params, log)


rule compose:
    input:
        report_plan.markdown_inputs,
    output:
        paths.MARKDOWN,
    log:
        "logs/compose/{report}.{lang}.log",
    group:
        "draw"  # with render, Slurm would ask for a core per format
    params:
        function=versioned("linlab.pipeline.jobs.report:compose"),
        spec=report_plan.markdown,
    run:
        workers.call(input, output, params, log)


rule render:
    input:
        report_plan.render_inputs,
        markdown=paths.MARKDOWN,
    output:
        paths.REPORT,
    log:
        "logs/render/{report}.{lang}.{format}.log",
    group:
        "render"
    params:
        function=versioned("linlab.pipeline.jobs.report:render"),
        spec=report_plan.render,
    run:
        workers.call(input, output, params, log)


rule reports:
    input:
        report_plan.files(*plan.config.reports),
