"""The class server's pages. They decide nothing: each asks a quiz's clerk to do one job."""
