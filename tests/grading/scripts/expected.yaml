# Model-labelled. `tasks` are those that the script gives a result for.
perceptron_class.py:
  assignment: assignment.yaml
  tasks: [batch12, batch23]
  diagnoses: []
  note: weights only in attributes of two objects, bias last
main_prints.py:
  assignment: assignment.yaml
  tasks: [batch12]
  diagnoses: []
  note: only printed, inside main()
plain_lists.py:
  assignment: assignment.yaml
  tasks: [single12]
  diagnoses: []
  note: no NumPy, bias apart
matrix_columns.py:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: []
  note: np.matrix column, bias last, the second class positive
data_frame.py:
  assignment: assignment.yaml
  tasks: [batch23]
  diagnoses: []
  note: a pandas Series, and the last rows of a printed history
感知器实验.py:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: []
  note: prints every iteration in Chinese and keeps nothing
all_questions.py:
  assignment: assignment.yaml
  tasks: [batch12, batch23, single12]
  diagnoses: []
  note: float32, nested dictionaries
prints_equation.py:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: []
  note: rate 0.5, printed only as an equation of unit length
hw3_final.py:
  assignment: assignment.yaml
  tasks: [batch23]
  diagnoses: [data-typo]
  note: 0.54 for 0.5 in class 3
batch_v2.py:
  assignment: assignment.yaml
  tasks: [batch23]
  diagnoses: [single-for-batch]
  note: bias apart
lab2.py:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: [zero-vector]
  note: tests < 0 from a zero start
ten_epochs.py:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: [stopped-early]
  note: ten updates of 23
normal_rays.py:
  assignment: lab.yaml
  tasks: [lab]
  diagnoses: [data-edited, rescaled-in-loop]
  note: the lab's listing; edits by assignment after typing the table
until_correct.py:
  assignment: lab.yaml
  tasks: [lab]
  diagnoses: [no-stop]
  note: no cap, on classes that are not separable
draw_only.py:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: []
  note: right; the result is only drawn, and is found among the variables
two_parts.ipynb:
  assignment: assignment.yaml
  tasks: [batch12, batch23]
  diagnoses: []
  note: the second part overwrites the variables of the first
Untitled1.ipynb:
  assignment: assignment.yaml
  tasks: [single12]
  diagnoses: []
  note: restarts after each update, in a %%time cell; nothing is printed
homework.ipynb:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: [wrong-classes]
  note: counts classes from zero, so trains on 2 and 3
ex1.m:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: []
  note: displays a column by leaving out the semicolon
BatchPerception.m:
  assignment: assignment.yaml
  tasks: [batch12, batch23]
  diagnoses: []
  note: a function file that only prints
ganzhi.m:
  assignment: lab.yaml
  tasks: [lab]
  diagnoses: [data-edited, rescaled-in-loop]
  note: the lab's listing; edited table typed in, nothing printed
single_sample.m:
  assignment: assignment.yaml
  tasks: [single12]
  diagnoses: []
  note: classes interleaved; a function at the end of the script, which MATLAB allows and Octave does not find
shiyan2.m:
  assignment: one_task.yaml
  tasks: [batch12]
  diagnoses: [class-not-negated]
  note: never uses its labels
try_starts.m:
  assignment: one_task.yaml
  tasks: []
  diagnoses: []
  note: three results from three starts, none of them the task's
