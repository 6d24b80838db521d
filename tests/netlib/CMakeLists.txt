# Netlib's own testers, on mgpu's sites.
set(netlib /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
find_program(netlib_tester xlintstd PATHS ${netlib}/lapack NO_DEFAULT_PATH REQUIRED)

add_library(netlib_forwarder SHARED forwarder.cpp ${test_generated}/standard_names.cpp)
target_compile_options(netlib_forwarder PRIVATE -O1 -Wno-return-type-c-linkage)
target_link_libraries(netlib_forwarder PRIVATE catalogue)

set(spectral_suites SY HE QP SEP SG SVD EV)
set(fortran_suites blas1 blas2 blas3 GE GB GT PO PB PT TR QR LQ LS ${spectral_suites})
set(c_suites cblas1 cblas2 cblas3)

function(add_testers library site precisions sizes)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" "PREFIX" "SUITES;OPTIONS")
  foreach(precision IN LISTS precisions)
    foreach(suite IN LISTS arg_SUITES)
      if(suite STREQUAL "HE" AND precision MATCHES "[sd]")
        continue()
      endif()
      set(name netlib.${arg_PREFIX}${library}.${site}.${precision}.${suite})
      add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py
               ${netlib} $<TARGET_FILE:netlib_forwarder> $<TARGET_FILE:host_sites>
               $<TARGET_FILE:${library}_sites> ${site} ${precision} ${suite} ${sizes} ${arg_OPTIONS})
      set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800)
    endforeach()
  endforeach()
endfunction()

add_testers(host fortran "s;d;c;z" full SUITES ${fortran_suites})
add_testers(host c_work "s;d;c;z" full SUITES ${c_suites})
add_testers(host c_work d quick SUITES blas1 blas3 cblas2 GE SEP PREFIX proof. OPTIONS --prove)

# As they are, with MGPU_HOST_CALLS=copy-all. They need a GPU.
foreach(precision IN ITEMS s d c z)
  foreach(suite IN LISTS fortran_suites)
    if(suite STREQUAL "HE" AND precision MATCHES "[sd]")
      continue()
    endif()
    add_test(NAME netlib.copied.${precision}.${suite}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run_copied.py ${netlib}
                     $<TARGET_FILE:mgpu_host> ${precision} ${suite} quick --all)
    set_tests_properties(netlib.copied.${precision}.${suite} PROPERTIES SKIP_RETURN_CODE 77
                         TIMEOUT 1800)
  endforeach()
endforeach()

foreach(device IN LISTS devices)
  if(device STREQUAL "host")
    continue()
  endif()
  foreach(precision IN LISTS MGPU_GPU_TEST_PRECISIONS)
    set(suites ${fortran_suites})
    if(precision MATCHES "[dc]") # whose sites call the C names
      list(APPEND suites ${c_suites})
    endif()
    foreach(site IN ITEMS thread team_of_128)
      add_testers(device_${device}_${precision} ${site} ${precision} medium SUITES ${suites})
    endforeach()
    add_testers(device_${device}_${precision} host_call_fortran ${precision} medium
                SUITES ${fortran_suites})
    add_testers(device_${device}_${precision} team_of_128 ${precision} large
                SUITES ${spectral_suites} PREFIX large.)
    add_testers(device_${device}_${precision} host_call_fortran ${precision} largest
                SUITES ${spectral_suites} PREFIX large.)
  endforeach()
endforeach()

add_testers(simulated_gfx1030_d team_of_33_backward d quick SUITES ${fortran_suites}
            OPTIONS --preload ${address_sanitizer})
if(MGPU_ALL_TESTS)
  add_testers(simulated_gfx1030_c wave_backward c quick SUITES ${fortran_suites}
              OPTIONS --preload ${address_sanitizer})
endif()
