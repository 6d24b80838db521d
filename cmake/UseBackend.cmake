# mgpu_use_backend(<program> [<target>=]<backend>...)
#
# Chooses the backend of the calls inside the program's kernels, as in
# mgpu_use_backend(app gfx90a=reference gfx942=fast). A backend alone is for all other targets.
# A second call adds to the first, so that a target can have both reference and fast.
function(mgpu_use_backend program)
  get_target_property(targets mgpu::mgpu mgpu_built_targets)
  list(FILTER targets EXCLUDE REGEX "-generic$") # which serve only host calls
  list(JOIN targets ", " target_choices)
  set(others native)
  set(named "")
  set(selectors "")
  foreach(choice IN LISTS ARGN)
    string(REGEX MATCH "^((.*)=)?(.*)$" unused "${choice}")
    set(names_target "${CMAKE_MATCH_1}")
    set(target "${CMAKE_MATCH_2}")
    set(backend "${CMAKE_MATCH_3}")
    if(NOT backend MATCHES "^(native|reference|fast)$")
      message(FATAL_ERROR "Unknown backend '${backend}' for a link. The backends are native, "
                          "reference, fast. MGPU_BACKEND=vendor serves host calls when the "
                          "program runs.")
    elseif(NOT names_target)
      set(others ${backend})
    elseif(NOT target IN_LIST targets)
      message(FATAL_ERROR "Unknown target '${target}'. This mgpu has ${target_choices}.")
    elseif(NOT TARGET mgpu::${backend}_${target} AND NOT backend STREQUAL "native")
      message(FATAL_ERROR "The ${backend} backend is for GPUs, and not for '${target}'.")
    else()
      set(backend_of_${target} ${backend})
      list(APPEND named ${backend})
    endif()
  endforeach()

  list(REMOVE_ITEM named ${others})
  if(NOT named)
    set(selectors mgpu::${others})
  else()
    foreach(target IN LISTS targets)
      if(NOT backend_of_${target})
        set(backend_of_${target} ${others})
      endif()
      list(APPEND selectors mgpu::${backend_of_${target}}_${target})
    endforeach()
  endif()
  list(FILTER selectors EXCLUDE REGEX "native|fast_host")
  # target_link_libraries would clash with one of its two signatures.
  set_property(TARGET ${program} APPEND PROPERTY LINK_LIBRARIES ${selectors})
endfunction()
