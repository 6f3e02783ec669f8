% Run by Octave, inside the confinement. Reports go to stderr, as lines of JSON.
warning off;
addpath(genpath(linlab_home), '-end');
addpath([linlab_home '/.linlab']);
clear linlab_home;
missing_function_hook('');  % its advice on packages is for Octave's users
crash_dumps_octave_core(false);
linlab_send('{}');  % starting up is not on the clock
linlab_job;
