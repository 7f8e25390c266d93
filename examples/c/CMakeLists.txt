cmake_minimum_required(VERSION 3.20)
project(firmware C)
set(CMAKE_C_STANDARD 99)

set(archive ${CMAKE_BINARY_DIR}/cargo/${RUST_TARGET}/release/libcalibration.a)
set(object ${CMAKE_BINARY_DIR}/calibration.o)
set(functions init observe predict save migrate)
list(TRANSFORM functions PREPEND --undefined=calibration_ OUTPUT_VARIABLE roots)

# Cargo knows what is out of date, so it is always asked. It also writes calibration.h.
add_custom_target(rust
    COMMAND ${CMAKE_COMMAND} -E env HEADER_DIR=${CMAKE_BINARY_DIR}
        cargo build --release --target ${RUST_TARGET} --target-dir ${CMAKE_BINARY_DIR}/cargo
    WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/calibration
    BYPRODUCTS ${archive} ${CMAKE_BINARY_DIR}/calibration.h)

# A Rust archive brings its own memset, __aeabi_* routines, expf and panic handler. Linked as it is, they
# would replace newlib's in your C code, and collide with those of a second Rust library. So link it into
# one object first, and hide all but its interface. Its unwinding tables would pull in an unwinder.
add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_LINKER} --relocatable --gc-sections ${roots} ${archive} -o ${object}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=calibration_*
        --remove-section=.ARM.exidx* --remove-section=.llvm* --strip-unneeded ${object}
    DEPENDS rust ${archive}
    VERBATIM)

add_executable(firmware main.c board/startup.c ${object})
add_dependencies(firmware rust)
target_include_directories(firmware PRIVATE ${CMAKE_BINARY_DIR})
target_compile_options(firmware PRIVATE -O2 -Wall -Wextra -Werror)
target_link_options(firmware PRIVATE --specs=rdimon.specs -T${CMAKE_SOURCE_DIR}/board/mps2.ld
    -Wl,--gc-sections,-Map=firmware.map,--cref)
target_link_libraries(firmware m)
