sources += files(
  'archive.c',
  'place.c',
  'safetensors.c',
)
