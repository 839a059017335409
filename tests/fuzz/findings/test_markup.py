from scopefuzz.findings import markup


def test_a_component_in_fortran_is_one_piece_of_code():
    assert markup.prose("it sets omp_out%n to %zero") == "it sets `omp_out%n` to `%zero`"
