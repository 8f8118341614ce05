sources += files(
  'describe.c',
  'fourier.c',
  'instance.c',
  'network.c',
  'network_choices.c',
  'network_class.c',
  'network_evaluate.c',
  'network_fold.c',
  'network_pass.c',
  'network_state.c',
  'network_train.c',
  'optimizer.c',
)
