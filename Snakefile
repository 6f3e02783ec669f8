from linlab.support.shipped import WORKFLOW


include: WORKFLOW


rule default:
    default_target: True
    input:
        rules.all.input,
