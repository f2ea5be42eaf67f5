"""What a 2D body can reach on its terrain, found by searching its inputs."""
