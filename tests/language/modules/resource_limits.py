import resource

hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (64, hard))
print(resource.getrlimit(resource.RLIMIT_NOFILE) == (64, hard))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > 0)
for arguments in [(resource.RLIMIT_NOFILE, (64, 32)), (resource.RLIMIT_NOFILE, (1,)), (99, (1, 1))]:
    try:
        resource.setrlimit(*arguments)
    except ValueError as error:
        print(error)

for limit in 2**63, 2**64 - 1, -5:
    try:
        resource.setrlimit(resource.RLIMIT_RSS, (limit, resource.RLIM_INFINITY))
        print(resource.getrlimit(resource.RLIMIT_RSS))
    except ValueError as error:
        print(error)
