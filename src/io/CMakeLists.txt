target_sources(boxfield PRIVATE
    block_map.cpp block_reader.cpp catalog.cpp chombo_view.cpp field_reader.cpp field_writer.cpp file_header.cpp
    hdf5.cpp metadata.cpp names.cpp ownership.cpp partial_file.cpp plot_file.cpp posix_file.cpp read_checkpoint.cpp
    read_schema.cpp seal.cpp shared_file.cpp stored_field.cpp stored_file.cpp vtk_view.cpp
    write_checkpoint.cpp write_schema.cpp
    picture/canvas.cpp picture/colour_map.cpp picture/figure.cpp picture/font.cpp picture/picture.cpp picture/png.cpp
    picture/scale.cpp picture/slice.cpp)
