! Neither has `declare target`.
module procedures
  implicit none
contains
  subroutine halve(x)
    real(8), intent(inout) :: x(9)
    x = x / 2
  end subroutine
end module

subroutine negate(x)
  real(8), intent(inout) :: x(9)
  x = -x
end subroutine
