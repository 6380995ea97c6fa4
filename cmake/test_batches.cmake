# CTest reads this. Each test that grades in a process of its own compiles its problem again, and
# under the sanitizers also pays for a start and a search for leaks.

# Adds a GoogleTest program's tests that pass the filter, a few of one suite to each process.
function(add_test_batches program prefix filter)
  set(batch_size 24)
  execute_process(COMMAND ${program} --gtest_list_tests --gtest_filter=${filter}
    OUTPUT_VARIABLE listing RESULT_VARIABLE status TIMEOUT 60)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${program} cannot list its tests: ${status}")
  endif()
  string(REGEX REPLACE " *#[^\n]*" "" listing "${listing}")
  string(REGEX MATCHALL "[^ \n]+\\.(\n  [^\n]+)+" suites "${listing}")
  foreach(lines ${suites})
    string(REPLACE "\n  " ";" names "${lines}")
    list(POP_FRONT names suite)
    list(TRANSFORM names PREPEND ${suite})
    list(LENGTH names count)
    foreach(first RANGE 1 ${count} ${batch_size})
      math(EXPR offset "${first} - 1")
      list(SUBLIST names ${offset} ${batch_size} batch)
      list(JOIN batch : batch)
      add_test(${prefix}${suite}${first} ${program} --gtest_brief=1 --gtest_filter=${batch})
    endforeach()
  endforeach()
endfunction()
