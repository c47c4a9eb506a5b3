!> The services of E3SM that landio's modules call.
module shr_kind_mod
  implicit none
  integer, parameter :: shr_kind_r8 = kind(1.0d0)
end module

module shr_sys_mod
  implicit none
contains
  subroutine shr_sys_flush(unit)
    integer, intent(in) :: unit
    flush (unit)
  end subroutine
end module

module perf_mod
  implicit none
  character(:), allocatable, private :: running
contains
  subroutine t_startf(event)
    character(*), intent(in) :: event
    running = event
  end subroutine

  subroutine t_stopf(event)
    character(*), intent(in) :: event
    if (event /= running) error stop 'another timer is running'
  end subroutine
end module

module shr_mpi_mod
  use mpi, only: MPI_DOUBLE_PRECISION, MPI_INTEGER, MPI_MIN, mpi_allreduce, mpi_barrier, &
    mpi_bcast
  implicit none
  interface shr_mpi_bcast
    module procedure broadcast_reals, broadcast_text
  end interface
contains
  subroutine shr_mpi_barrier(comm)
    integer, intent(in) :: comm
    integer :: error
    call mpi_barrier(comm, error)
  end subroutine

  subroutine shr_mpi_min(lvec, gvec, comm, all)
    integer, intent(in) :: lvec(:), comm
    integer, intent(out) :: gvec(:)
    logical, intent(in) :: all
    integer :: error
    if (all) call mpi_allreduce(lvec, gvec, size(lvec), MPI_INTEGER, MPI_MIN, comm, error)
  end subroutine

  subroutine broadcast_text(text, comm)
    character(*), intent(inout) :: text
    integer, intent(in) :: comm
    integer :: codes(len(text)), error, i
    codes = [(ichar(text(i:i)), i=1, len(text))]
    call mpi_bcast(codes, len(text), MPI_INTEGER, 0, comm, error)
    text = transfer(char(codes), text)
  end subroutine

  subroutine broadcast_reals(vec, comm)
    double precision, intent(inout) :: vec(:)
    integer, intent(in) :: comm
    integer :: error
    call mpi_bcast(vec, size(vec), MPI_DOUBLE_PRECISION, 0, comm, error)
  end subroutine
end module

module spmdMod
  implicit none
  integer :: mpicom, iam, npes
  logical :: masterproc
end module

module abortutils
  implicit none
contains
  subroutine endrun(msg)
    use mpi, only: MPI_COMM_WORLD, mpi_abort
    character(*), intent(in) :: msg
    integer :: error
    print '(2a)', 'ENDRUN: ', msg
    flush (6)
    call mpi_abort(MPI_COMM_WORLD, 3, error)
  end subroutine
end module

module fileutils
  implicit none
contains
  character(256) function get_filename(path)
    character(*), intent(in) :: path
    get_filename = path(index(path, '/', back=.true.) + 1:)
  end function

  subroutine getfil(fulpath, locfn, iflag)
    character(*), intent(in) :: fulpath
    character(*), intent(out) :: locfn
    integer, intent(in) :: iflag
    locfn = fulpath
  end subroutine

  integer function getavu()
    getavu = 70
  end function

  subroutine relavu(iunit)
    integer, intent(in) :: iunit
    close (iunit)
  end subroutine

  subroutine opnfil(locfn, iun, form)
    character(*), intent(in) :: locfn, form
    integer, intent(in) :: iun
    open (iun, file=locfn)
  end subroutine
end module
